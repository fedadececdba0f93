package io.skiplocked.server;

import io.skiplocked.database.Task;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands between a driver and a test's own server, to count, delay, cut or stall its round trips. */
public final class LoopbackProxy implements AutoCloseable {
    /** What happens at the chosen round trip. */
    public enum Fault {
        CUT_REQUEST,
        CUT_REPLY,
        STALL
    }

    private static final Pattern ADDRESS = Pattern.compile("//([^:/]+):(\\d+)");

    private final String realUrl;
    private final ServerSocket listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
    private final AtomicInteger requests = new AtomicInteger();
    private volatile long delayNanos;
    private volatile int faultAt = -1;
    private volatile Fault fault;
    private final Map<Integer, Task> interludes = new ConcurrentHashMap<>();

    public LoopbackProxy(String realUrl) throws IOException {
        this.realUrl = realUrl;
        Matcher address = ADDRESS.matcher(realUrl);
        if (!address.find()) {
            throw new IllegalArgumentException("The URL names no host and port");
        }
        background(() -> {
            while (true) {
                relay(listener.accept(), new Socket(address.group(1), Integer.parseInt(address.group(2))));
            }
        });
    }

    public String url() {
        return ADDRESS.matcher(realUrl).replaceFirst("//127.0.0.1:" + listener.getLocalPort());
    }

    /** How many requests have passed, on all connections. */
    public int requests() {
        return requests.get();
    }

    public void delay(Duration each) {
        delayNanos = each.toNanos();
    }

    /** Spoils the request that is so many from now, counting from 1. */
    public void spoil(int request, Fault how) {
        fault = how;
        faultAt = requests.get() + request;
    }

    /** Holds back the request that is so many from now, counting from 1, until a task has run. */
    public void before(int request, Task task) {
        interludes.put(requests.get() + request, task);
    }

    private void relay(Socket client, Socket server) throws IOException {
        for (Socket socket : List.of(client, server)) {
            socket.setTcpNoDelay(true);
            sockets.add(socket);
        }
        AtomicBoolean cutReply = new AtomicBoolean();
        pump(server, client, () -> !cutReply.get());
        pump(client, server, () -> {
            LockSupport.parkNanos(delayNanos);
            int request = requests.incrementAndGet();
            interludes.getOrDefault(request, () -> {}).run();
            if (request != faultAt) {
                return true;
            }
            if (fault == Fault.STALL) {
                client.getInputStream().readAllBytes();
            }
            cutReply.set(fault == Fault.CUT_REPLY);
            return cutReply.get();
        });
    }

    private static void pump(Socket from, Socket to, Callable<Boolean> passes) {
        background(() -> {
            try (from;
                    to) {
                byte[] buffer = new byte[1 << 16];
                for (int read = from.getInputStream().read(buffer);
                        read > 0 && passes.call();
                        read = from.getInputStream().read(buffer)) {
                    to.getOutputStream().write(buffer, 0, read);
                }
                return true;
            }
        });
    }

    /** A task ends when its socket closes. */
    private static void background(Callable<?> task) {
        Thread thread = new Thread(new FutureTask<>(task), "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
