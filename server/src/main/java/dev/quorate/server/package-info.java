/**
 * Settings in, a running node out. The {@code quorate server} command and the embedded cluster start a {@link
 * dev.quorate.server.Server}. The simulation has no threads, so it calls the two parts that hold a server's decisions:
 * {@link dev.quorate.server.Assembly} and {@link dev.quorate.server.ReopenRule}.
 */
@NullMarked
package dev.quorate.server;

import org.jspecify.annotations.NullMarked;
