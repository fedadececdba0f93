package io.skiplocked.jdbc;

import static java.util.stream.Collectors.toSet;

import io.skiplocked.connection.Binds;
import io.skiplocked.sql.model.Effect;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A plain statement, which plans each text as it comes. */
public abstract class StatementWrapper extends BaseStatement {

    private interface Call<T> {
        T run(String sql) throws SQLException;
    }

    private final Statement real;
    private final List<String> batch = new ArrayList<>();

    StatementWrapper(ConnectionWrapper connection, Statement real) {
        super(connection, real);
        this.real = real;
    }

    @Override
    public @Nullable ResultSet executeQuery(String sql) throws SQLException {
        Plan plan = plan(sql);
        Ordinary direct = plan.direct;
        return direct == null
                ? runQuery(sql, plan, Binds.NONE, this::prepare)
                : wrap(send(direct, () -> real.executeQuery(direct.sql.text)));
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return execute(sql, real::execute, this::prepare);
    }

    @Override
    public boolean execute(String sql, int generatedKeys) throws SQLException {
        return execute(sql, text -> real.execute(text, generatedKeys), Preparer.returning(generatedKeys));
    }

    @Override
    public boolean execute(String sql, int[] keyColumns) throws SQLException {
        return execute(sql, text -> real.execute(text, keyColumns), Preparer.returning(keyColumns));
    }

    @Override
    public boolean execute(String sql, String[] keyColumns) throws SQLException {
        String[] names = connection.folded(keyColumns);
        return execute(sql, text -> real.execute(text, names), Preparer.returning(names));
    }

    @Override
    public int executeUpdate(String sql) throws SQLException {
        return (int) update(sql, real::executeUpdate, this::prepare);
    }

    @Override
    public int executeUpdate(String sql, int generatedKeys) throws SQLException {
        return (int) update(sql, text -> real.executeUpdate(text, generatedKeys), Preparer.returning(generatedKeys));
    }

    @Override
    public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
        return (int) update(sql, text -> real.executeUpdate(text, keyColumns), Preparer.returning(keyColumns));
    }

    @Override
    public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
        String[] names = connection.folded(keyColumns);
        return (int) update(sql, text -> real.executeUpdate(text, names), Preparer.returning(names));
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        return update(sql, real::executeLargeUpdate, this::prepare);
    }

    @Override
    public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
        return update(sql, text -> real.executeLargeUpdate(text, generatedKeys), Preparer.returning(generatedKeys));
    }

    @Override
    public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
        return update(sql, text -> real.executeLargeUpdate(text, keyColumns), Preparer.returning(keyColumns));
    }

    @Override
    public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
        String[] names = connection.folded(keyColumns);
        return update(sql, text -> real.executeLargeUpdate(text, names), Preparer.returning(names));
    }

    private boolean execute(String sql, Call<Boolean> call, Preparer preparer) throws SQLException {
        Plan plan = plan(sql);
        Ordinary direct = plan.direct;
        return direct == null
                ? run(sql, plan, Binds.NONE, preparer).resultSet() != null
                : send(direct, () -> call.run(direct.sql.text));
    }

    private long update(String sql, Call<Number> call, Preparer preparer) throws SQLException {
        Plan plan = plan(sql);
        Ordinary direct = plan.direct;
        return direct == null
                ? runUpdate(sql, plan, Binds.NONE, preparer)
                : send(direct, () -> call.run(direct.sql.text)).longValue();
    }

    private Plan plan(String sql) throws SQLException {
        Plan plan = session.plan(sql, false);
        reading = plan.reading;
        return plan;
    }

    private PreparedStatement prepare(Connection on, String sql) throws SQLException {
        return on.prepareStatement(sql, real.getResultSetType(), real.getResultSetConcurrency());
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        session.requireOpen();
        batch.add(sql);
    }

    @Override
    public void clearBatch() {
        batch.clear();
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return Batches.narrow(executeLargeBatch());
    }

    /** Plain changes go as one real batch. Anything else may change how later texts read, so it goes singly. */
    @Override
    public long[] executeLargeBatch() throws SQLException {
        List<String> texts = List.copyOf(batch);
        batch.clear();
        List<Ordinary> changes = new ArrayList<>();
        for (String text : texts) {
            Ordinary direct = plan(text).direct;
            if (direct == null || direct.effect != Effect.WRITE || direct.tables.isEmpty()) {
                return Batches.singly(texts.size(), i -> executeUpdate(texts.get(i)));
            }
            changes.add(direct);
        }
        if (changes.isEmpty()) {
            return new long[0];
        }
        Set<String> tables =
                changes.stream().flatMap(change -> change.tables.stream()).collect(toSet());
        return send(new Ordinary(changes.get(0).sql, Effect.WRITE, false, tables), () -> {
            real.clearBatch();
            for (Ordinary change : changes) {
                real.addBatch(change.sql.text);
            }
            return Batches.widen(real.executeBatch());
        });
    }
}
