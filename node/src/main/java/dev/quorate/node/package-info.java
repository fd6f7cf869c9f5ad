/** What every Quorate process shares. */
@NullMarked
package dev.quorate.node;

import org.jspecify.annotations.NullMarked;
