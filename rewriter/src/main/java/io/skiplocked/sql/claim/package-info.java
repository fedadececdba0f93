/** Reads a locking query into a claim, and writes the statements that scan, lock and read for it. */
@NullMarked
package io.skiplocked.sql.claim;

import org.jspecify.annotations.NullMarked;
