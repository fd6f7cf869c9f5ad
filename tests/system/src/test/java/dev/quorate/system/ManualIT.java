package dev.quorate.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ManualIT {
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<Path> pages = new ArrayList<>(
                List.of(Checkout.home().resolve("README.md"), Checkout.home().resolve("CHANGELOG.md")));
        try (var found = Files.walk(Checkout.home().resolve("docs"))) {
            found.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
        }
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            for (MatchResult link :
                    LOCAL_LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                String anchor = link.group(2);
                if (!Files.exists(target)
                        || (anchor != null && !anchorsOf(target).contains(anchor))) {
                    broken.add(page.getFileName() + ": " + link.group());
                }
            }
        }
        assertThat(pages).contains(Checkout.home().resolve("docs/internals/raft.md"));
        assertThat(broken).isEmpty();
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return HEADING.matcher(Files.readString(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
