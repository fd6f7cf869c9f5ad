/** A node as seen from outside: metrics by Prometheus and JMX, health checks, and the status page. */
@NullMarked
package dev.quorate.monitor;

import org.jspecify.annotations.NullMarked;
