package dev.quorate.simulation;

/** The fault kinds that the product does not survive yet. */
final class Dev {
    static final String OFF = System.getProperty("off", "strimzi,reckless,dirs,copy,files,lists,doubt,blank");

    static boolean on(String what) {
        return !OFF.contains(what);
    }
}
