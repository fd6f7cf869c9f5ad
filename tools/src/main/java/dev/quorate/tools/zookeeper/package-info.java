/** The {@code zookeeper} commands and their reports. The {@code zookeeper} module does the reading. */
@NullMarked
package dev.quorate.tools.zookeeper;

import org.jspecify.annotations.NullMarked;
