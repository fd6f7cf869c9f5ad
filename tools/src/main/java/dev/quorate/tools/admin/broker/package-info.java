/** What the partitions would lose without one broker. */
@NullMarked
package dev.quorate.tools.admin.broker;

import org.jspecify.annotations.NullMarked;
