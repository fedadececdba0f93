/** One speller for each target: how that database writes names, values, operations and locks. */
@NullMarked
package io.skiplocked.sql.target;

import org.jspecify.annotations.NullMarked;
