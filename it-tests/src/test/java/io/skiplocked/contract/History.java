package io.skiplocked.contract;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** What some sessions did and when, by one logical clock, and the promises that it breaks. */
final class History {
    /** One transaction. It may have held its rows from {@code asked} to {@code ended}, and did from {@code got} to {@code ending}. */
    static final class Turn {
        int process;
        int wanted;
        List<Integer> rows = List.of();
        boolean finished;
        long asked;
        long got;
        long ending;
        long ended = Long.MAX_VALUE;

        @Override
        public String toString() {
            return "%s of %d in process %d at %d-%d, %s at %d-%d"
                    .formatted(rows, wanted, process, asked, got, finished ? "finished" : "let go", ending, ended);
        }
    }

    private record Insert(long began, long committed) {}

    private final AtomicLong clock = new AtomicLong();
    private final Queue<Turn> turns = new ConcurrentLinkedQueue<>();
    private final Map<Integer, Insert> inserts = new ConcurrentHashMap<>();
    private final boolean triesHold;
    private volatile long gaveWay = Long.MAX_VALUE;

    /** With {@code triesHold}, a claim may lock a row, let go and then lose it, as a lease's side connection and a walk do. */
    History(boolean triesHold) {
        this.triesHold = triesHold;
    }

    long now() {
        return clock.incrementAndGet();
    }

    void inserted(int job, long began) {
        inserts.put(job, new Insert(began, now()));
    }

    void add(Turn turn) {
        turns.add(turn);
    }

    /** Notes that a holder, which meant to keep its row until the others were done, lets go because they are stuck. */
    void givesWay() {
        gaveWay = now();
    }

    /** Each starts with the number of its promise. */
    List<String> violations() {
        List<String> found = new ArrayList<>();
        turns.stream()
                .filter(turn -> turn.asked < gaveWay && gaveWay < turn.got)
                .forEach(turn -> found.add("2, waited: " + turn));
        inserts.forEach((job, insert) -> {
            List<Turn> holders =
                    turns.stream().filter(turn -> turn.rows.contains(job)).toList();
            if (holders.stream().filter(turn -> turn.finished).count() != 1) {
                found.add("1, not committed once: " + job);
            }
            if (insert.began() < gaveWay && gaveWay < insert.committed()) {
                found.add("6, producer blocked: " + job);
            }
            for (Turn turn : turns) {
                if (turn.rows.contains(job)) {
                    checkHolder(turn, holders, job, found);
                } else if (insert.committed() < turn.asked && passedOver(turn, job) && !isExcused(turn, job, holders)) {
                    found.add(whyNotFree(turn, holders) + job + " by " + turn + ", " + insert + ", holders " + holders
                            + ", beside " + beside(turn).toList());
                }
            }
        });
        return found;
    }

    private static void checkHolder(Turn turn, List<Turn> holders, int job, List<String> found) {
        for (Turn other : holders) {
            if (other != turn && other.got < turn.got && turn.got < other.ending) {
                found.add("1, held twice: " + job);
            }
            if (other.finished && other.ended < turn.got) {
                found.add("5, not current: " + job);
            }
        }
    }

    /** From outside, a row that is locked though nobody has it looks like one that was overlooked. */
    private static String whyNotFree(Turn claim, List<Turn> holders) {
        if (holders.stream().anyMatch(holder -> holder.ended < claim.asked)) {
            return "7, not freed by its transaction's end: ";
        }
        return claim.rows.size() < claim.wanted ? "3 or 6, false empty: " : "4 or 6, out of order: ";
    }

    /**
     * A row also counts as held while another claim is trying it in vain: one of the same process that
     * was dealt it and then lost it to a third, or where tries hold rows, any claim.
     */
    private boolean isExcused(Turn claim, int job, List<Turn> holders) {
        boolean full = claim.rows.size() == claim.wanted;
        Stream<Turn> triers = beside(claim)
                .filter(other -> triesHold || (full && other.process == claim.process && mayHaveReached(other, job)));
        return Stream.concat(Stream.of(claim), triers)
                .anyMatch(trier -> holders.stream().anyMatch(holder -> mayHaveHeld(holder, trier)));
    }

    /** A claim also gets as far as a job if the rows that it ended with were held when it first came to them. */
    private boolean mayHaveReached(Turn claim, int job) {
        return passedOver(claim, job)
                || turns.stream()
                        .anyMatch(holder -> holder != claim
                                && !Collections.disjoint(holder.rows, claim.rows)
                                && mayHaveHeld(holder, claim));
    }

    private Stream<Turn> beside(Turn claim) {
        return turns.stream().filter(other -> other != claim && other.asked < claim.got && other.got > claim.asked);
    }

    private static boolean passedOver(Turn turn, int job) {
        return turn.rows.size() < turn.wanted || job < Collections.max(turn.rows);
    }

    /** Whether the holder may have held or finished its rows while the claim ran. */
    private static boolean mayHaveHeld(Turn holder, Turn claim) {
        return holder.asked < claim.got && (holder.finished || holder.ended > claim.asked);
    }
}
