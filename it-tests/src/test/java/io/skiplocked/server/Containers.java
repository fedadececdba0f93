package io.skiplocked.server;

import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** Servers in Docker, where an engine answers. */
final class Containers {
    private Containers() {}

    static boolean engineAnswers() {
        return DockerClientFactory.instance().isDockerAvailable();
    }

    /** Testcontainers removes the container when the JVM ends. */
    static String start(Server server, String image) throws InterruptedException {
        int port = server.isMySql() ? 3306 : 5432;
        GenericContainer<?> container = new GenericContainer<>(image);
        container
                .withExposedPorts(port)
                .withEnv("MYSQL_ALLOW_EMPTY_PASSWORD", "yes")
                .withEnv("POSTGRES_HOST_AUTH_METHOD", "trust");
        container.setCommand(
                (server.isMySql() ? Launchers.MYSQL_SETTINGS : Launchers.POSTGRES_SETTINGS).toArray(String[]::new));
        container.start();
        String url = server.url(container.getHost(), container.getMappedPort(port));
        LocalServer.awaitConnection(url, container::isRunning);
        return url;
    }
}
