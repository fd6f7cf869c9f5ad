/** Blocking calls to a live cluster, through its brokers or its controllers. */
@NullMarked
package dev.quorate.tools.client;

import org.jspecify.annotations.NullMarked;
