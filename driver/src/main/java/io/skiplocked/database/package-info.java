/** One small class for each target: what it can do, what its errors mean, and how to read its catalog. */
@NullMarked
package io.skiplocked.database;

import org.jspecify.annotations.NullMarked;
