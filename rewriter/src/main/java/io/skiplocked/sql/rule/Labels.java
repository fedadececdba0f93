package io.skiplocked.sql.rule;

import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Keeps the label of a column whose expression is translated. */
final class Labels {
    private static final int LONGEST = 60;

    private final Map<SelectItem<?>, String> texts = new HashMap<>();
    private final Map<SelectItem<?>, String> labels = new HashMap<>();

    Labels(Object statement, Translation translation) {
        for (PlainSelect block :
                statement instanceof Statement ? Trees.find(statement, PlainSelect.class) : List.<PlainSelect>of()) {
            for (SelectItem<?> item : block.getSelectItems()) {
                boolean visible = block.equals(statement) || item.getExpression() instanceof Column;
                if (visible && item.getAlias() == null && !(item.getExpression() instanceof AllColumns)) {
                    texts.put(item, item.toString());
                    labels.put(item, of(item, translation));
                }
            }
        }
    }

    void restore() {
        texts.forEach((item, before) -> {
            if (item.getAlias() == null && !before.equals(item.toString())) {
                item.setAlias(new Alias(labels.get(item)));
            }
        });
    }

    /** Oracle labels an expression with its text, in upper case and without blanks. */
    static String of(SelectItem<?> item, Translation translation) {
        String column = Nodes.label(item);
        String text = column == null
                ? item.toString().replace(" ", "").replace("\"", "").toUpperCase(Locale.ROOT)
                : translation.stored(column);
        return Neutral.name(text.substring(0, Math.min(text.length(), LONGEST)));
    }
}
