package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Selection;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements that find the first free rows of a plain claim on one table, and take them in the same step. */
public final class HeadStatements {
    /** How far past a key {@link #gateNext} looks, since finished rows may lie between it and the next. */
    private static final int NEAR_KEYS = 1000;

    /** The indexes along which the target's own statement might take the rows. */
    public final List<WalkStatements> walks;

    private final ClaimStatements statements;
    private final Claim claim;
    private final TableStatements first;
    private final ClaimedTable table;
    private final Keys keys;
    private final Spellings spellings;
    private final Target target;
    private final boolean plain;
    private final boolean hasPlainTop;
    private final boolean inKeyOrder;

    HeadStatements(ClaimStatements statements, Keys keys, Spellings spellings) {
        this.statements = statements;
        this.claim = statements.claim;
        this.first = statements.tables.get(0);
        this.table = first.table;
        this.keys = keys;
        this.spellings = spellings;
        this.target = spellings.target;
        this.plain = isPlain();
        this.hasPlainTop = canLock() && findsTopPlainly();
        this.inKeyOrder = canGate() && isInKeyOrder();
        this.walks = canLock() && target.has(Target.Feature.INDEX_WALKS)
                ? WalkStatements.of(statements, qualified(), keys, spellings)
                : List.of();
    }

    /** A subquery in the scan's filter is not checked again under the lock, even where the recheck does without it. */
    private boolean isPlain() {
        IndexInfo key = table.info.key();
        return claim.is(Claim.Trait.SELF_CONTAINED)
                && !Lexer.scanNeutral(claim.selection.filter).has("SELECT")
                && claim.windows.isEmpty()
                && claim.locking.onConflict == Locking.OnConflict.SKIP
                && key != null
                && key.columns.stream().noneMatch(column -> column.type == ValueType.TIME);
    }

    /** A subquery with a random value would be worked out again for each row of the table. */
    private boolean findsTopPlainly() {
        Tokens choice = Lexer.scanNeutral(claim.selection.filter + " " + claim.selection.order);
        return target.has(Target.Feature.INNODB)
                && keys.width() == 1
                && claim.is(Claim.Trait.SHAREABLE)
                && Stream.of("RAND", "UUID").noneMatch(choice::has);
    }

    private boolean isInKeyOrder() {
        Tokens order = Lexer.scanNeutral(claim.selection.order);
        if (order.size() == 0) {
            return true;
        }
        int end = order.size() - (order.last().is("ASC") ? 1 : 0);
        return order.get(0).isIdentifier()
                && order.endOfName(0) == end
                && table.info.column(order.get(end - 1).identifier())
                        == requireNonNull(table.info.key()).columns.get(0);
    }

    /** Whether {@link #gate} can be used. */
    public boolean canGate() {
        return plain && first.namePrefix != null;
    }

    /**
     * Selects the key of the first row whose named lock is free, and 1 if it could then take that lock.
     * Its second argument is what the table's names begin with.
     */
    public Sql gate() {
        return spellings.of(() -> gateAmong(statements.fromOn(claim.selection, isFree())), "gate");
    }

    /** Whether {@link #gateNext} can be used. */
    public boolean canGateNext() {
        return inKeyOrder;
    }

    /**
     * The same among the rows just after the key that is its third argument. That spares it the
     * index entries of finished rows, which a scan from the head must look up one by one.
     */
    public Sql gateNext() {
        return spellings.of(
                () -> {
                    String key = keys.stored().get(0);
                    String last = keys.after(0, 1);
                    // A decimal sum cannot overflow.
                    return gateAmong(" FROM " + target.byKey(table) + " WHERE " + key + " > " + last + " AND " + key
                            + " <= " + last + " + " + NEAR_KEYS + ".0" + Spellings.andChecked(claim.selection.filter)
                            + " AND " + isFree() + " ORDER BY " + key);
                },
                "next");
    }

    private String isFree() {
        return NamedLocks.isFree(keys.after(0, 0), keys.stored().get(0));
    }

    /** The limit is in a derived table, so that no plan can try more than one name. */
    private String gateAmong(String fromOn) {
        return "SELECT " + Keys.LABEL + "0, " + NamedLocks.attemptNoting(keys.after(0, 0), Keys.LABEL + 0)
                + " FROM (SELECT " + keys.portable() + fromOn + target.limit("1", null) + ") skiplocked_head";
    }

    /** Whether {@link #lock} can be used. */
    public boolean canLock() {
        return plain && first.canLockFirst() && target.has(Target.Feature.LOCK_OF_TABLES);
    }

    /**
     * Finds, locks and reads the first free rows. InnoDB would keep locks on the index entries that
     * it skips and the rows that it sorts, so it joins a scan of as many rows as the second argument says.
     */
    public Sql lock() {
        return spellings.of(
                () -> "SELECT " + statements.selectList()
                        + (target.has(Target.Feature.INNODB) ? scanJoinedByKey() : statements.fromOn(qualified(), ""))
                        + target.limit(keys.limit(), null)
                        + target.tryLockClause(claim.locking.strength),
                "head");
    }

    private String scanJoinedByKey() {
        List<String> stored = keys.stored();
        String match = IntStream.range(0, stored.size())
                .mapToObj(part -> stored.get(part) + " = skiplocked_head." + Keys.LABEL + part)
                .collect(joining(" AND "));
        return " FROM (SELECT " + Keys.labelled(stored) + statements.fromOn(claim.selection, "")
                + target.limit(keys.after(0, 0), null) + ") skiplocked_head STRAIGHT_JOIN " + target.byKey(table)
                + " WHERE " + match + Spellings.andChecked(claim.recheck);
    }

    /** Whether {@link #lockTop} can be used. */
    public boolean canLockTop() {
        return hasPlainTop;
    }

    /** Locks and reads the first eligible row, or none if that is held. It spares InnoDB the temporary table of {@link #lock}. */
    public Sql lockTop() {
        return spellings.of(
                () -> "SELECT " + statements.selectList() + " FROM " + target.byKey(table) + " WHERE "
                        + keys.matchFound(statements.fromOn(claim.selection, "") + target.limit("1", null))
                        + Spellings.andChecked(claim.recheck) + target.tryLockClause(claim.locking.strength),
                "top");
    }

    /** A bare name in ORDER BY would be taken for a label of the select list. */
    private Selection qualified() {
        List<Tokens> terms = Lexer.scanNeutral(claim.selection.order).split(",");
        for (Tokens term : terms) {
            int start = 0;
            while (term.at(start, "(")) {
                start++;
            }
            Token name = term.get(start);
            if (name.isIdentifier()
                    && table.info.column(name.identifier()) != null
                    && !term.get(start + 1).isAny(Set.of(".", "("))) {
                term.replace(start, start + 1, table.alias + "." + name);
            }
        }
        return new Selection(
                claim.selection.filter,
                terms.stream().map(Tokens::toString).collect(joining(", ")),
                claim.selection.range);
    }
}
