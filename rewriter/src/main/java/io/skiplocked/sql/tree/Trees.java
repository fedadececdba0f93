package io.skiplocked.sql.tree;

import io.skiplocked.sql.model.Refusal;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.ListIterator;
import java.util.Set;
import java.util.function.Predicate;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * Walks the parser's tree. It follows fields rather than the parser's visitors, which cannot
 * replace a node and pass over some clauses.
 */
public final class Trees {
    /** Returns a node's replacement, or null to keep it. */
    public interface Visitor {
        @Nullable
        Object visit(Object node, Scope scope) throws SQLException;
    }

    private static final String NODE_PACKAGE = Statement.class.getPackageName().replace("statement", "");
    /** Walked first, since the types of the other clauses depend on them. */
    private static final List<String> SOURCES = List.of("joins", "fromItem", "withItemsList");
    /** MERGE holds these in its list of operations too. */
    private static final Set<String> ALIASED = Set.of("mergeInsert", "mergeUpdate");

    private static final ClassValue<List<Field>> CHILDREN = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; isNode(owner); owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    boolean state = (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0;
                    if (state && !field.getType().isPrimitive() && !ALIASED.contains(field.getName())) {
                        field.setAccessible(true);
                        fields.add(field);
                    }
                }
            }
            fields.sort(Comparator.comparingInt(field -> -SOURCES.indexOf(field.getName())));
            return fields;
        }
    };

    private Trees() {}

    /** Visits every node, children first, and returns the root or its replacement. */
    public static <T> T rewrite(T root, Scope outer, Visitor visitor) throws SQLException {
        Scope scope = outer.enter(root);
        if (root instanceof List) {
            @SuppressWarnings("unchecked") // Any node may be replaced by another of its role.
            List<Object> list = (List<Object>) root;
            for (ListIterator<Object> items = list.listIterator(); items.hasNext(); ) {
                Object item = items.next();
                Object replacement = isBranch(item) ? rewrite(item, scope, visitor) : item;
                if (replacement != item) {
                    items.set(replacement);
                }
            }
        }
        for (Field field : fields(root)) {
            Object child = get(field, root);
            if (child != null && isBranch(child)) {
                set(field, root, rewrite(child, scope, visitor));
            }
        }
        @SuppressWarnings("unchecked")
        T replacement = (T) visitor.visit(root, scope);
        return replacement == null ? root : replacement;
    }

    /** The nodes of a type, parents first. */
    public static <T> List<T> find(@Nullable Object root, Class<T> type) {
        return new Search<>(type, node -> true).in(root);
    }

    /** The nodes of a type, without looking inside subqueries. */
    public static <T> List<T> findOutsideSubqueries(@Nullable Object root, Class<T> type) {
        return new Search<>(type, node -> !(node instanceof Select)).in(root);
    }

    /** The table inside a column is only its qualifier. */
    private static List<Field> fields(Object node) {
        boolean leaf = node instanceof Column || node instanceof AllColumns || node instanceof Table;
        return leaf ? List.of() : CHILDREN.get(node.getClass());
    }

    private static boolean isBranch(@Nullable Object value) {
        return value instanceof List || (value != null && !(value instanceof Enum) && isNode(value.getClass()));
    }

    private static boolean isNode(@Nullable Class<?> type) {
        return type != null && (type == Spelled.class || type.getName().startsWith(NODE_PACKAGE));
    }

    private static @Nullable Object get(Field field, Object node) {
        try {
            return field.get(node);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void set(Field field, Object node, Object child) throws SQLException {
        if (!field.getType().isInstance(child)) {
            throw Refusal.untranslatable("an expression in this position", "Simplify the statement");
        }
        try {
            field.set(node, child);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static final class Search<T> {
        /** A rule may use an operand twice, so nested calls can double the walk at each level. */
        private static final int MAX_VISITS = 1_000_000;

        private final Class<T> type;
        private final Predicate<Object> enter;
        private final List<T> found = new ArrayList<>();
        private int visits;

        Search(Class<T> type, Predicate<Object> enter) {
            this.type = type;
            this.enter = enter;
        }

        List<T> in(@Nullable Object node) {
            if (node == null || !isBranch(node)) {
                return found;
            }
            if (++visits > MAX_VISITS) {
                throw new Spelled.TooDeepException();
            }
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
            if (enter.test(node)) {
                if (node instanceof List) {
                    ((List<?>) node).forEach(this::in);
                }
                fields(node).forEach(field -> in(get(field, node)));
            }
            return found;
        }
    }
}
