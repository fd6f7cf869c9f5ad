/** What a node knows of its own fitness, and how it tells a health check. It reports facts and gives no verdict. */
@NullMarked
package dev.quorate.node.checkup;

import org.jspecify.annotations.NullMarked;
