package io.skiplocked.benchmark;

import static java.util.stream.Collectors.joining;

import io.skiplocked.database.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One worker's connection, with its statements prepared once. */
final class Worker {
    final Crew crew;
    final Connection connection;

    private final Map<String, PreparedStatement> statements = new HashMap<>();

    Worker(Crew crew, Connection connection) throws SQLException {
        this.crew = crew;
        this.connection = connection;
        connection.setAutoCommit(false);
    }

    PreparedStatement prepared(String sql) throws SQLException {
        if (!statements.containsKey(sql)) {
            statements.put(sql, connection.prepareStatement(sql));
        }
        return statements.get(sql);
    }

    List<Integer> select(String sql, int maxRows) throws SQLException {
        PreparedStatement select = prepared(sql);
        select.setMaxRows(maxRows);
        select.setFetchSize(maxRows);
        if (sql.contains("?")) {
            select.setTimestamp(1, Timestamp.from(Instant.now()));
        }
        return ids(select);
    }

    static List<Integer> ids(PreparedStatement select) throws SQLException {
        return Queries.all(select.executeQuery(), row -> row.getString(2).isEmpty() ? 0 : row.getInt(1));
    }

    int update(String sql, int id) throws SQLException {
        PreparedStatement update = prepared(sql);
        update.setInt(1, id);
        return update.executeUpdate();
    }

    void setState(List<Integer> ids, String state) throws SQLException {
        for (int id : ids) {
            update("UPDATE jobs SET state = '" + state + "' WHERE id = ?", id);
        }
    }

    List<Integer> delete(List<Integer> ids) throws SQLException {
        if (!ids.isEmpty()) {
            Queries.run(
                    connection,
                    ids.stream().map(String::valueOf).collect(joining(",", "DELETE FROM jobs WHERE id IN (", ")")));
        }
        return ids;
    }
}
