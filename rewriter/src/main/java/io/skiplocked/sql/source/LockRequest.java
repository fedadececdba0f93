package io.skiplocked.sql.source;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.Locking;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the clauses that were lifted out of one query block ask for. */
public final class LockRequest {
    public final Locking locking;
    /** The columns or tables to lock, each as its dotted neutral parts. Empty means every table. */
    public final List<List<String>> of;

    public final Set<Claim.Trait> traits;

    public LockRequest(Locking locking, List<List<String>> of, Set<Claim.Trait> traits) {
        this.locking = locking;
        this.of = List.copyOf(of);
        this.traits = Set.copyOf(traits);
    }

    public static LockRequest of(Locking locking, Claim.Trait... traits) {
        return new LockRequest(locking, List.of(), Set.of(traits));
    }

    public LockRequest and(LockRequest other) {
        return new LockRequest(
                locking.and(other.locking),
                Stream.concat(of.stream(), other.of.stream()).collect(toList()),
                Stream.concat(traits.stream(), other.traits.stream()).collect(toSet()));
    }
}
