package io.skiplocked.sequence;

import io.skiplocked.database.Database;
import io.skiplocked.database.Failure;
import io.skiplocked.database.Queries;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.SequenceName;
import io.skiplocked.sql.model.SequenceSpec;
import io.skiplocked.sql.target.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;

/** The statements on one schema's {@code skiplocked_sequences}, format version 1. */
final class SequenceTable {
    private static final String NAME = "skiplocked_sequences";
    private static final int NO_SUCH_SEQUENCE = 2289;
    private static final int NAME_IN_USE = 955;

    private final Database database;
    private final SequenceName sequence;
    private final String table;

    SequenceTable(Database database, SequenceName sequence) {
        this.database = database;
        this.sequence = sequence;
        this.table = (sequence.schema.isEmpty() ? "" : database.target.quote(sequence.schema) + ".") + NAME;
    }

    void create(Connection on, SequenceSpec spec, boolean lenient) throws SQLException {
        Queries.run(
                on,
                "CREATE TABLE IF NOT EXISTS " + table + " (name "
                        + database.target.type(ColumnType.VARCHAR, "128", true)
                        + " NOT NULL PRIMARY KEY, start_value BIGINT NOT NULL, increment_by BIGINT NOT NULL, min_value BIGINT NOT NULL,"
                        + " max_value BIGINT NOT NULL, cycles SMALLINT NOT NULL, cache_size BIGINT NOT NULL, drawn BIGINT NOT NULL)"
                        + database.target.tableOptions());
        try {
            Queries.run(
                    on,
                    "INSERT INTO " + table
                            + " (name, start_value, increment_by, min_value, max_value, cycles, cache_size, drawn)"
                            + " VALUES (?, ?, ?, ?, ?, ?, ?, 0)",
                    sequence.name,
                    spec.start,
                    spec.increment,
                    spec.min,
                    spec.max,
                    spec.cycles ? 1 : 0,
                    spec.cache);
        } catch (SQLException e) {
            if (database.classify(e) != Failure.DUPLICATE_KEY) {
                throw e;
            }
            if (!lenient) {
                throw new SQLSyntaxErrorException(
                        "skiplocked: sequence " + sequence + " already exists (ORA-00955).",
                        Refusal.STATE,
                        NAME_IN_USE);
            }
        }
    }

    void drop(Connection on, boolean lenient) throws SQLException {
        if (change(on, "DELETE FROM " + table + " WHERE name = ?", sequence.name) == 0 && !lenient) {
            throw missing();
        }
    }

    /** Counts a block as drawn, and no fewer than so many values before it. The caller commits. */
    Block reserve(Connection on, long wanted, long drawnAtLeast) throws SQLException {
        if (change(
                        on,
                        "UPDATE " + table
                                + " SET drawn = CASE WHEN drawn < ? THEN ? ELSE drawn END + cache_size WHERE name = ?",
                        drawnAtLeast,
                        drawnAtLeast,
                        sequence.name)
                == 0) {
            throw missing();
        }
        Block block = Queries.list(
                        on,
                        "SELECT start_value, increment_by, min_value, max_value, cycles, cache_size, drawn FROM "
                                + table + " WHERE name = ?",
                        row -> new Block(
                                new SequenceSpec(
                                        row.getLong(1),
                                        row.getLong(2),
                                        row.getLong(3),
                                        row.getLong(4),
                                        row.getInt(5) == 1,
                                        row.getLong(6)),
                                row.getLong(7) - row.getLong(6),
                                wanted),
                        sequence.name)
                .get(0);
        // Only the definition that was just read under the row's lock may say whether a block can grow.
        if (block.size > block.spec.cache) {
            raise(on, block.end);
        }
        return block;
    }

    void raise(Connection on, long drawn) throws SQLException {
        change(on, "UPDATE " + table + " SET drawn = ? WHERE name = ? AND drawn < ?", drawn, sequence.name, drawn);
    }

    private int change(Connection on, String sql, Object... arguments) throws SQLException {
        try {
            return Queries.run(on, sql, arguments);
        } catch (SQLException e) {
            if (database.classify(e) == Failure.NO_TABLE) {
                return 0;
            }
            throw e;
        }
    }

    private SQLException missing() {
        return new SQLSyntaxErrorException(
                "skiplocked: sequence " + sequence + " does not exist (ORA-02289). Create it through this driver.",
                Refusal.STATE,
                NO_SUCH_SEQUENCE);
    }
}
