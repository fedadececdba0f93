/** The driver's URL, and the one list of its options. */
@NullMarked
package io.skiplocked.option;

import org.jspecify.annotations.NullMarked;
