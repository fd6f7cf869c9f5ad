/** The {@code features} command. */
@NullMarked
package dev.quorate.tools.admin.feature;

import org.jspecify.annotations.NullMarked;
