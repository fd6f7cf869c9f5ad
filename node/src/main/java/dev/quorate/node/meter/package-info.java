/** What a node counts as it works. Reporting it is the monitor's job. */
@NullMarked
package dev.quorate.node.meter;

import org.jspecify.annotations.NullMarked;
