/** The driver as users install it: its jars, its command and its data source. */
package io.skiplocked.fit;
