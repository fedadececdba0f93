package io.skiplocked.jdbc;

import io.skiplocked.connection.Key;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.TableInfo;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The result set of a claim. It moves by itself, and its getters are those of the real row. */
public abstract class ClaimResultSet extends BaseResultSet {
    @Receives("ResultSet\\.update(?!Row$).*")
    final InvocationHandler updater = (self, method, arguments) -> record(method, arguments);

    @Receives("ResultSet\\.(insertRow|moveToInsertRow)")
    final InvocationHandler unsupported = (self, method, arguments) -> {
        throw Refusal.of(
                "a claim's result set has no " + method.getName(), "Use an INSERT, or updateRow and deleteRow");
    };

    private final BaseStatement statement;
    private final ClaimedRows rows;
    private final RowEditor editor;
    private int fetchSize;
    private volatile boolean closed;

    ClaimResultSet(BaseStatement statement, ClaimedRows rows) {
        super(statement.connection, statement.reading);
        this.statement = statement;
        this.rows = rows;
        this.editor = new RowEditor(rows);
        this.fetchSize = statement.rowsPerFetch();
    }

    @Receives("ResultSet\\.wasNull")
    final ResultSet lastRead() throws SQLException {
        return rows.lastRead();
    }

    @Receives("ResultSet\\.get.*")
    @Override
    final ResultSet at(String label) throws SQLException {
        return rows.current(label);
    }

    @Receives("ResultSet\\.get.*")
    @Override
    final ResultSet at(int column) throws SQLException {
        return rows.current(column);
    }

    @Override
    final ResultSet real() throws SQLException {
        return rows.isOnRow() ? rows.current() : rows.described();
    }

    @Override
    public int findColumn(String label) throws SQLException {
        return real().findColumn(label);
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        requireOpen();
        ResultSetMetaData columns = rows.described().getMetaData();
        return Wrappers.columns(columns, rows.claim.hiddenColumns(columns), reading);
    }

    @Override
    public String getCursorName() {
        return statement.cursorName();
    }

    /** The key of the current row in one of the claim's tables. */
    final Key keyIn(TableInfo wanted) throws SQLException {
        rows.current();
        rows.cursor.requireHeld();
        for (TableStatements table : rows.claim.tables) {
            if (table.table.locked && table.table.info.qualifiedName().equals(wanted.qualifiedName())) {
                return rows.row().key().part(table);
            }
        }
        throw Refusal.of("the cursor does not lock rows of " + wanted.name, "Name that table after FOR UPDATE OF");
    }

    @Override
    public Statement getStatement() {
        return statement;
    }

    @Override
    public boolean next() throws SQLException {
        return moveTo(rows.position() + 1);
    }

    @Override
    public boolean previous() throws SQLException {
        return scrollTo(rows.position() - 1);
    }

    @Override
    public boolean relative(int count) throws SQLException {
        return scrollTo(rows.position() + count);
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        if (row < 0) {
            afterLast();
        }
        return scrollTo(row < 0 ? rows.position() + row : row);
    }

    @Override
    public boolean first() throws SQLException {
        return absolute(1);
    }

    @Override
    public boolean last() throws SQLException {
        return absolute(-1);
    }

    @Override
    public void beforeFirst() throws SQLException {
        scrollTo(0);
    }

    @Override
    public void afterLast() throws SQLException {
        scrollTo(Integer.MAX_VALUE);
    }

    private boolean scrollTo(int row) throws SQLException {
        if (!statement.scrolls()) {
            throw new SQLException("skiplocked: the result set is forward only. Ask for a scrollable one.", "24000");
        }
        return moveTo(row);
    }

    private boolean moveTo(int row) throws SQLException {
        requireOpen();
        editor.discard();
        return rows.moveTo(row, statement.scrolls());
    }

    @Override
    public int getRow() {
        return rows.isOnRow() ? rows.position() : 0;
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        return rows.position() == 0 && (rows.rowsRead() > 0 || rows.cursor.hasNext());
    }

    @Override
    public boolean isAfterLast() {
        return rows.rowsRead() > 0 && rows.position() > rows.rowsRead();
    }

    @Override
    public boolean isFirst() {
        return getRow() == 1;
    }

    @Override
    public boolean isLast() throws SQLException {
        return rows.isOnRow() && rows.position() == rows.rowsRead() && !rows.cursor.hasNext();
    }

    private @Nullable Object record(Method method, Object[] arguments) throws SQLException {
        int column = arguments[0] instanceof Integer ? (Integer) arguments[0] : findColumn((String) arguments[0]);
        editor.record(method, arguments, rows.current(column).getMetaData().getColumnLabel(column));
        return null;
    }

    @Override
    public void updateRow() throws SQLException {
        editor.update();
    }

    @Override
    public void deleteRow() throws SQLException {
        editor.delete();
    }

    @Override
    public void refreshRow() throws SQLException {
        rows.current();
        editor.discard();
        editor.refresh();
    }

    @Override
    public void cancelRowUpdates() {
        editor.discard();
    }

    @Override
    public void moveToCurrentRow() {}

    @Override
    public boolean rowUpdated() {
        return false;
    }

    @Override
    public boolean rowInserted() {
        return false;
    }

    @Override
    public boolean rowDeleted() {
        return false;
    }

    @Override
    public int getType() {
        return statement.scrolls() ? TYPE_SCROLL_INSENSITIVE : TYPE_FORWARD_ONLY;
    }

    @Override
    public int getConcurrency() throws SQLException {
        return statement.getResultSetConcurrency();
    }

    @Override
    public int getHoldability() {
        return CLOSE_CURSORS_AT_COMMIT;
    }

    @Override
    public int getFetchDirection() {
        return FETCH_FORWARD;
    }

    @Override
    public void setFetchDirection(int direction) {}

    @Override
    public int getFetchSize() {
        return fetchSize;
    }

    @Override
    public void setFetchSize(int size) {
        fetchSize = size > 0 ? size : statement.rowsPerFetch();
        rows.cursor.setFetchSize(fetchSize);
    }

    @Override
    public @Nullable SQLWarning getWarnings() {
        return null;
    }

    @Override
    public void clearWarnings() {}

    @Override
    public boolean isClosed() {
        return closed || statement.session.isClosed();
    }

    @Override
    public void close() throws SQLException {
        if (!closed) {
            closed = true;
            rows.close();
            statement.completed(this);
        }
    }

    private void requireOpen() throws SQLException {
        if (isClosed()) {
            throw new SQLException("skiplocked: the result set is closed.", "24000");
        }
    }
}
