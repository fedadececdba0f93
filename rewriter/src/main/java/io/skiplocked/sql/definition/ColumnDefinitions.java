package io.skiplocked.sql.definition;

import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;

/** One column of CREATE or ALTER TABLE: its name, its type, then its options. */
final class ColumnDefinitions {
    private ColumnDefinitions() {}

    /** Translates a definition in place, and returns whether that changed it. */
    static boolean translate(Tokens column, Translation translation) throws SQLException {
        String before = column.toString();
        DeclaredType type = DeclaredType.read(column, 1, translation.source);
        if (type != null) {
            column.replace(1, type.end, translation.target.type(type.type, type.size));
        }
        return !before.equals(column.toString());
    }
}
