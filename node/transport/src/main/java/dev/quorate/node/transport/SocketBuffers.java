package dev.quorate.node.transport;

import dev.quorate.node.foundation.settings.ConnectionSettings;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.util.OptionalInt;

/** The sizes of a socket's kernel buffers; empty leaves the choice to the operating system. */
record SocketBuffers(OptionalInt sendBytes, OptionalInt receiveBytes) {
    static final SocketBuffers SYSTEM = new SocketBuffers(OptionalInt.empty(), OptionalInt.empty());

    static SocketBuffers of(ConnectionSettings settings) {
        return new SocketBuffers(settings.sendBufferBytes(), settings.receiveBufferBytes());
    }

    void applyTo(Channel channel) {
        if (sendBytes.isPresent()) {
            channel.config().setOption(ChannelOption.SO_SNDBUF, sendBytes.getAsInt());
        }
        if (receiveBytes.isPresent()) {
            channel.config().setOption(ChannelOption.SO_RCVBUF, receiveBytes.getAsInt());
        }
    }
}
