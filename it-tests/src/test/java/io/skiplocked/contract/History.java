package io.skiplocked.contract;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** What some sessions did and when, by one logical clock, and the promises that it breaks. */
final class History {
    /** One transaction. It may have held its rows from {@code asked} to {@code ended}, and did from {@code got} to {@code ending}. */
    static final class Turn {
        int wanted;
        List<Integer> rows = List.of();
        boolean finished;
        long asked;
        long got;
        long ending;
        long ended = Long.MAX_VALUE;

        @Override
        public String toString() {
            return "%s of %d at %d-%d, %s at %d-%d"
                    .formatted(rows, wanted, asked, got, finished ? "committed" : "let go", ending, ended);
        }
    }

    private final AtomicLong clock = new AtomicLong();
    private final Queue<Turn> turns = new ConcurrentLinkedQueue<>();
    private final Map<Integer, Long> visibleSince = new ConcurrentHashMap<>();

    private final boolean leased;

    History(boolean leased) {
        this.leased = leased;
    }

    long now() {
        return clock.incrementAndGet();
    }

    void inserted(int job) {
        visibleSince.put(job, now());
    }

    void add(Turn turn) {
        turns.add(turn);
    }

    List<String> violations() {
        List<String> found = new ArrayList<>();
        visibleSince.forEach((job, since) -> {
            List<Turn> holders =
                    turns.stream().filter(turn -> turn.rows.contains(job)).toList();
            if (holders.stream().filter(turn -> turn.finished).count() != 1) {
                found.add("not committed once: " + job);
            }
            for (Turn turn : turns) {
                if (turn.rows.contains(job)) {
                    checkHolder(turn, holders, job, found);
                } else if (since < turn.asked
                        && passedOver(turn, job)
                        && holders.stream().noneMatch(other -> excuses(other, turn))
                        && !mayHaveMetASideLock(turn, holders)) {
                    found.add((turn.rows.size() < turn.wanted ? "false empty: " : "out of order: ") + job + " by "
                            + turn + ", holders " + holders);
                }
            }
        });
        return found;
    }

    private static void checkHolder(Turn turn, List<Turn> holders, int job, List<String> found) {
        for (Turn other : holders) {
            if (other != turn && other.got < turn.got && turn.got < other.ending) {
                found.add("held twice: " + job);
            }
            if (other.finished && other.ended < turn.got) {
                found.add("not current: " + job);
            }
        }
    }

    /** A claim that saw a row before its last holder leased it locks the row for an instant, and does not return it. */
    private boolean mayHaveMetASideLock(Turn claim, List<Turn> holders) {
        return leased
                && turns.stream()
                        .filter(other -> other != claim && other.asked < claim.got && other.got > claim.asked)
                        .anyMatch(other -> holders.stream().anyMatch(holder -> excuses(holder, other)));
    }

    private static boolean passedOver(Turn turn, int job) {
        return turn.rows.size() < turn.wanted || job < Collections.max(turn.rows);
    }

    /** Whether the holder may have held or finished its rows while the claim ran. */
    private static boolean excuses(Turn holder, Turn claim) {
        return holder.asked < claim.got && (holder.finished || holder.ended > claim.asked);
    }
}
