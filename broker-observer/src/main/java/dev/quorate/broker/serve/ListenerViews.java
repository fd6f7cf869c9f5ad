package dev.quorate.broker.serve;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.protocol.auth.Caller;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps each listener's view for as long as the brokers stay the same. */
final class ListenerViews {
    private final ServingNode self;
    private final Map<String, ListenerView> latest = new ConcurrentHashMap<>();

    ListenerViews(ServingNode self) {
        this.self = self;
    }

    ListenerView of(MetadataImage image, Caller caller) {
        ListenerView view = latest.get(caller.listenerName());
        if (view == null || !view.isOf(image.brokers())) {
            view = new ListenerView(image.brokers(), self, caller.listenerName());
            latest.put(caller.listenerName(), view);
        }
        return view;
    }
}
