package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Locking;
import java.util.List;

/** A lock clause, as it was taken out of a query block. */
public final class LockRequest {
    public final Locking locking;
    /** The columns or tables after OF, each as its dotted neutral parts. Empty means every table. */
    public final List<List<String>> of;

    public LockRequest(Locking locking, List<List<String>> of) {
        this.locking = locking;
        this.of = List.copyOf(of);
    }
}
