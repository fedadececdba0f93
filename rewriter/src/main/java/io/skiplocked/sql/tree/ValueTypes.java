package io.skiplocked.sql.tree;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.ValueType;
import java.sql.SQLException;
import net.sf.jsqlparser.expression.Expression;

/** Works out the kind of value that a translated expression gives. */
public final class ValueTypes {
    private ValueTypes() {}

    public static ValueType of(Expression expression, Scope scope) throws SQLException {
        Expression node = Nodes.bare(expression);
        if (node instanceof Spelled) {
            return ((Spelled) node).type;
        }
        ColumnInfo column = scope.column(node);
        return column == null ? ValueType.UNKNOWN : column.type;
    }
}
