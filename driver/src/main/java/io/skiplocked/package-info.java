/** The public API: the driver that applications and pools load. */
@NullMarked
package io.skiplocked;

import org.jspecify.annotations.NullMarked;
