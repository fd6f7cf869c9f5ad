package dev.quorate.tools.admin.topic;

import dev.quorate.tools.admin.Admin;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Where topics are looked up: a broker's cache, or the controllers' log. */
public abstract sealed class TopicDirectory permits BrokerTopics, LoggedTopics {
    public static TopicDirectory of(Admin admin) {
        return admin.isAtControllers() ? new LoggedTopics(admin) : new BrokerTopics(admin.client());
    }

    /** The ids of all topics, in order of name. */
    public abstract Map<String, UUID> ids();

    /** Those of the named topics that exist, in order of name. */
    public abstract List<TopicState> describe(List<String> names);
}
