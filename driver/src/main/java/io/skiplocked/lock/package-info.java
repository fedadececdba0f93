/** Lockers. A gate settles a row among claimers at once, and the target's own row lock then holds it. */
@NullMarked
package io.skiplocked.lock;

import org.jspecify.annotations.NullMarked;
