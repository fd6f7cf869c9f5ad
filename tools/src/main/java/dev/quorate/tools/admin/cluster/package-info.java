/** The {@code cluster} command. */
@NullMarked
package dev.quorate.tools.admin.cluster;

import org.jspecify.annotations.NullMarked;
