/** The {@code skiplocked} command. */
@NullMarked
package io.skiplocked.cli;

import org.jspecify.annotations.NullMarked;
