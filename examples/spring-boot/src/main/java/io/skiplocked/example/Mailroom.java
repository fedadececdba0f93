package io.skiplocked.example;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Queues some letters, and has several workers send them side by side. */
@SpringBootApplication
public class Mailroom implements CommandLineRunner {
    static final int LETTERS = 20;
    private static final int WORKERS = 4;

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transactions;

    Mailroom(JdbcTemplate jdbc, TransactionTemplate transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    public static void main(String[] args) {
        SpringApplication.run(Mailroom.class, args).close();
    }

    @Override
    public void run(String... args) {
        for (int i = 1; i <= LETTERS; i++) {
            jdbc.update("INSERT INTO letters (id, address) VALUES (letter_ids.NEXTVAL, ?)", i + " High Street");
        }
        List<CompletableFuture<Void>> workers = IntStream.rangeClosed(1, WORKERS)
                .mapToObj(n -> CompletableFuture.runAsync(this::work, task -> new Thread(task, "worker " + n).start()))
                .toList();
        workers.forEach(CompletableFuture::join);
    }

    private void work() {
        boolean found = true;
        while (found) {
            found = Boolean.TRUE.equals(transactions.execute(status -> sendOne()));
        }
    }

    private boolean sendOne() {
        List<Long> claimed = jdbc.query(
                "SELECT id FROM letters WHERE sent IS NULL ORDER BY id FOR UPDATE SKIP LOCKED",
                statement -> statement.setMaxRows(1),
                (row, number) -> row.getLong("id"));
        for (long id : claimed) {
            jdbc.update("UPDATE letters SET sent = SYSTIMESTAMP, attempts = attempts + 1 WHERE id = ?", id);
            System.out.println(Thread.currentThread().getName() + " sent letter " + id);
        }
        return !claimed.isEmpty();
    }
}
