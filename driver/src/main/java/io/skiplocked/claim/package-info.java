/** The claim loop: list candidates without locking, lock them by key, and hand the rows over as they are read. */
@NullMarked
package io.skiplocked.claim;

import org.jspecify.annotations.NullMarked;
