package io.skiplocked.benchmark;

import io.skiplocked.server.Programs;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;

/** A crew in a JVM of its own. The JVMs outlive a run, so that they stay warm, and end with the benchmark's. */
public final class CrewProcess {
    private static final List<CrewProcess> STARTED = new ArrayList<>();

    private final ObjectOutputStream orders;
    private final ObjectInputStream reports;

    private CrewProcess() throws IOException {
        Process process = new ProcessBuilder(Programs.java(CrewProcess.class, "256m"))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        orders = new ObjectOutputStream(process.getOutputStream());
        orders.flush();
        reports = new ObjectInputStream(process.getInputStream());
    }

    /** Has all processes start together once each is ready. */
    static List<Crew.Report> work(Crew.Order order) throws IOException, ClassNotFoundException {
        while (STARTED.size() < order.load().processes()) {
            STARTED.add(new CrewProcess());
        }
        exchange(order);
        return exchange("start").stream().map(Crew.Report.class::cast).toList();
    }

    private static List<Object> exchange(Object message) throws IOException, ClassNotFoundException {
        for (CrewProcess crew : STARTED) {
            send(crew.orders, message);
        }
        List<Object> answers = new ArrayList<>();
        for (CrewProcess crew : STARTED) {
            answers.add(crew.reports.readObject());
        }
        return answers;
    }

    public static void main(String[] args) throws Exception {
        ObjectOutputStream reports = new ObjectOutputStream(System.out);
        reports.flush();
        try (ObjectInputStream orders = new ObjectInputStream(System.in)) {
            while (true) {
                Crew.Report report;
                try (Crew crew = new Crew((Crew.Order) orders.readObject())) {
                    send(reports, "ready");
                    orders.readObject();
                    report = crew.work();
                }
                send(reports, report);
            }
        } catch (EOFException benchmarkEnded) {
            System.exit(0);
        }
    }

    private static void send(ObjectOutputStream to, Object message) throws IOException {
        to.writeObject(message);
        to.reset();
        to.flush();
    }
}
