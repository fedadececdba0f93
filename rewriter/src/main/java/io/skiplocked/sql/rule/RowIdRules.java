package io.skiplocked.sql.rule;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.KeyPart;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Spelled;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * ROWID, and {@code WHERE CURRENT OF}. A row's id is its key: the column itself, or for several
 * columns a text that gives each value's length and then the value.
 */
public final class RowIdRules {
    /** Stands for {@code CURRENT OF}, with the cursor's name as its argument. */
    public static final String CURRENT_OF = "SKIPLOCKED_CURRENT_OF";

    static final List<Rule> RULES = List.of(
            Rule.pseudoColumn("ROWID", RowIdRules::rowId),
            Rule.onWord("ROWID", EqualsTo.class, RowIdRules::lookUp),
            Rule.function("ROWIDTOCHAR", 1, 1, (call, scope) -> call.text(call.get(0))),
            Rule.function("CHARTOROWID", 1, 1, (call, scope) -> call.get(0)),
            Rule.function(CURRENT_OF, 1, 1, RowIdRules::currentOf));

    private RowIdRules() {}

    private static Object rowId(Column column, Scope scope) throws SQLException {
        Call call = Call.named("ROWID", scope);
        Relation owner = scope.owner(column);
        List<KeyPart> key = key(owner, call);
        IndexInfo index = requireNonNull(requireNonNull(owner).table).key();
        if (index != null && key.size() == 1) {
            Expression value = owner.reference(Neutral.name(index.columns.get(0).name));
            return Spelled.of(index.columns.get(0).type, "{0}", value).from(owner);
        }
        List<Expression> texts = new ArrayList<>();
        for (KeyPart part : key) {
            Expression text = call.spell(Operation.AS_TEXT, ValueType.TEXT, Spelled.verbatim(part.portable));
            texts.addAll(
                    key.size() == 1
                            ? List.of(text)
                            : List.of(
                                    call.text(call.spell(Operation.LENGTH, ValueType.INTEGER, text)),
                                    Nodes.text(":"),
                                    text));
        }
        return Spelled.of(ValueType.TEXT, "{0}", call.concat(texts)).from(owner);
    }

    /** Takes a bound id apart again, so that the key's index serves. */
    private static @Nullable Object lookUp(EqualsTo equality, Scope scope) throws SQLException {
        Object owner = equality.getLeftExpression() instanceof Spelled
                ? ((Spelled) equality.getLeftExpression()).origin()
                : null;
        if (!(owner instanceof Relation) || !(equality.getRightExpression() instanceof JdbcParameter)) {
            return null;
        }
        int marker = ((JdbcParameter) equality.getRightExpression()).getIndex();
        List<KeyPart> key = key((Relation) owner, Call.named("ROWID", scope));
        IndexInfo index = requireNonNull(((Relation) owner).table).key();
        return matching(key, scope, part -> (binder, position) -> {
            String text = part(binder.text(marker), part, key.size());
            boolean number = index != null
                    && index.columns.get(part).type == ValueType.INTEGER
                    && text != null
                    && text.matches("-?\\d{1,18}");
            binder.value(number ? (Object) Long.valueOf(text) : text, position);
        });
    }

    private static @Nullable String part(@Nullable String id, int part, int parts) throws SQLException {
        String rest = id;
        try {
            for (int i = 0; rest != null && parts > 1; i++) {
                int start = rest.indexOf(':') + 1;
                int end = rest.offsetByCodePoints(start, Integer.parseInt(rest.substring(0, start - 1)));
                if (i == part) {
                    return rest.substring(start, end);
                }
                rest = rest.substring(end);
            }
        } catch (IndexOutOfBoundsException | NumberFormatException e) {
            throw new SQLDataException(
                    "skiplocked: the bound value is no ROWID of this table (ORA-01410).", "22018", 1410);
        }
        return rest;
    }

    private static Object currentOf(Call call, Scope scope) throws SQLException {
        Relation changed = scope.relations().get(0);
        List<KeyPart> key = key(changed, Call.named("WHERE CURRENT OF", scope));
        String cursor = call.literal(0);
        TableInfo table = requireNonNull(changed.table);
        return matching(
                key,
                scope,
                part -> (binder, position) -> binder.value(binder.cursorKey(cursor, table, part), position));
    }

    private static Expression matching(List<KeyPart> key, Scope scope, IntFunction<Slot> values) {
        return Spelled.verbatim(IntStream.range(0, key.size())
                .mapToObj(i -> key.get(i).stored + " = "
                        + key.get(i)
                                .restore(scope.translation
                                        .marker(values.apply(i))
                                        .toString()))
                .collect(joining(" AND ", "(", ")")));
    }

    private static List<KeyPart> key(@Nullable Relation relation, Call call) throws SQLException {
        TableInfo table = relation == null ? null : relation.table;
        List<KeyPart> key = table == null
                ? List.of()
                : call.scope.translation.target.key(
                        table, requireNonNull(relation).alias());
        IndexInfo index = table == null ? null : table.key();
        if (key.isEmpty()
                || (index != null
                        && index.columns.stream().anyMatch(column -> column.type == ValueType.BINARY)
                        && call.name.equals("ROWID"))) {
            throw call.refusal(
                    "of a view, of an unknown table, or of one with no key or a binary key",
                    "Use the table's key instead");
        }
        return key;
    }
}
