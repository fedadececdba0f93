package io.skiplocked.sql.claim;

import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.target.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The statements that a claim may run, for people to read, each under what it is for. */
public final class Outline {
    private final Map<String, Sql> steps = new LinkedHashMap<>();
    private final ClaimStatements statements;
    private final Target target;

    private Outline(ClaimStatements statements) {
        this.statements = statements;
        this.target = statements.target;
    }

    /** Each is shown for one key, or for two where it chooses among them. */
    public static Map<String, Sql> of(ClaimStatements statements) {
        return new Outline(statements).list();
    }

    private Map<String, Sql> list() {
        Claim claim = statements.claim;
        List<TableStatements> locked =
                statements.tables.stream().filter(table -> table.table.locked).collect(toList());
        boolean fused = claim.is(Claim.Trait.SELF_CONTAINED) && claim.locking.strength != Locking.Strength.NONE;
        steps.put("Scan for candidates", statements.scan());
        locked.forEach(table -> lock(table, fused));
        if (claim.action.kind == Action.Kind.SUMMARIZE) {
            steps.put("Summarize the rows that are not held", statements.summary(1));
        } else if (!fused || target.rowLocks == Target.RowLocks.NONE) {
            steps.put("Check and read", statements.read(1));
        }
        if (statements.action != null) {
            steps.put("Change", statements.action.change(1));
            if (!claim.action.newColumns.isEmpty()) {
                steps.put("Read the new values", statements.action.readBack(1));
            }
        }
        locked.forEach(this::release);
        return steps;
    }

    private void lock(TableStatements table, boolean withColumns) {
        String rows = " rows of " + table.table.info.name;
        boolean leased = table.table.info.isLeased();
        if (leased) {
            LeaseEntries entries = new LeaseEntries(target, table.table.info.schema);
            steps.put(
                    "On a side connection, find the free" + rows, table.lease().look(1, entries));
            if (target.rowLocks != Target.RowLocks.NONE) {
                steps.put("There, try the locks of" + rows, table.describeLock(false));
            }
            steps.put("There, enter the token", entries.insert);
            steps.put(
                    "There, write it to" + rows + ", and commit", table.lease().swap(1, 1));
        } else if (target.rowLocks == Target.RowLocks.TIMED) {
            steps.put("Take the names of" + rows, NamedLocks.tryFirst(1, 1));
            if (table.canLockWithName()) {
                steps.put(
                        "For one of the" + rows + ", take its name and lock it at once",
                        table.lockWithName(withColumns));
            }
        }
        if (target.rowLocks != Target.RowLocks.NONE) {
            steps.put("Lock" + rows, table.describeLock(withColumns));
        }
        if (!leased && table.canLockFirst()) {
            steps.put("Where others hold some, lock the first free" + rows, table.lockFirst(2, withColumns, true));
        }
        if (!leased && withColumns) {
            takeHead(statements.head);
        }
    }

    private void takeHead(HeadStatements head) {
        boolean gated = target.rowLocks == Target.RowLocks.TIMED;
        if (gated && head.canGate()) {
            steps.put("On a busy queue, scan and take a name at once", head.gate());
        }
        if (gated && head.canGateNext()) {
            steps.put("If another claim was quicker, go on from that row", head.gateNext());
        }
        if (head.canLock()) {
            steps.put("On a busy queue, scan and lock at once", head.lock());
        }
        if (head.canLockTop()) {
            steps.put("The same where nobody else holds a row", head.lockTop());
        }
        if (!head.walks.isEmpty()) {
            WalkStatements walk = head.walks.get(0);
            steps.put("The same along an index such as this, if it filters and sorts by itself", walk.walk());
            steps.put("If that passed a row that is locked by key, roll back and lock by key too", walk.pin(1));
        }
    }

    private void release(TableStatements table) {
        if (table.table.info.isLeased()) {
            steps.put("Before the commit, fence", new LeaseEntries(target, table.table.info.schema).delete);
        } else if (target.rowLocks == Target.RowLocks.TIMED) {
            steps.put("After the transaction, free the names", NamedLocks.release(1));
        }
    }
}
