/** The {@code topics} command. */
@NullMarked
package dev.quorate.tools.admin.topic;

import org.jspecify.annotations.NullMarked;
