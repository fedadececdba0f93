package io.skiplocked.sql.rule;

import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Keeps the label of a result column whose expression is translated. */
final class Labels {
    private static final int LONGEST = 60;

    private final Map<SelectItem<?>, String> typed = new HashMap<>();
    private final Map<SelectItem<?>, String> labels = new HashMap<>();

    private Labels() {}

    static Labels of(Object statement) {
        Labels labels = new Labels();
        List<PlainSelect> blocks = statement instanceof Select ? Trees.find(statement, PlainSelect.class) : List.of();
        for (PlainSelect block : blocks) {
            for (SelectItem<?> item : block.getSelectItems()) {
                boolean visible = block.equals(statement) || item.getExpression() instanceof Column;
                if (visible && item.getAlias() == null && !(item.getExpression() instanceof AllColumns)) {
                    labels.typed.put(item, item.toString());
                    labels.labels.put(item, label(item));
                }
            }
        }
        return labels;
    }

    void restore() {
        typed.forEach((item, before) -> {
            if (item.getAlias() == null && !before.equals(item.toString())) {
                item.setAlias(new Alias(labels.get(item)));
            }
        });
    }

    /** Oracle labels an expression with its text, in upper case and without blanks. */
    private static String label(SelectItem<?> item) {
        String column = Nodes.label(item);
        String text =
                Nodes.upper(column == null ? item.toString().replace(" ", "").replace("\"", "") : column);
        return Neutral.name(text.substring(0, Math.min(text.length(), LONGEST)));
    }
}
