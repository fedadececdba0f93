package io.skiplocked.sql.model;

import java.util.List;

/** One thing that the driver does for a text: an ordinary statement, a control or a claim. */
public interface Step {
    /** The target's SQL for this step, for logs and for {@code explain}. */
    List<String> describe();
}
