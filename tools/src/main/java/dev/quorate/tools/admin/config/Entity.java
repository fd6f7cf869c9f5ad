package dev.quorate.tools.admin.config;

import org.jspecify.annotations.Nullable;

/** @param name null for every entity of the type; {@link #DEFAULT} for the one that the others fall back on */
record Entity(EntityType type, @Nullable String name) {
    static final String DEFAULT = "";

    boolean isDefault() {
        return DEFAULT.equals(name);
    }
}
