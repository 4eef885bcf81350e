package dev.tidelog.cli.frame;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * One command. A subclass declares its name, help and options with picocli's annotations, and is
 * listed in its group's {@link CommandGroup}.
 */
@Command(
    sortOptions = false,
    sortSynopsis = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    descriptionHeading = "%n",
    parameterListHeading = "%nArguments:%n",
    optionListHeading = "%nOptions:%n",
    footerHeading = "%nExamples:%n")
public abstract class Subcommand {
  @Mixin final CommonOptions common = new CommonOptions();

  /** Does the work and reports it. A {@code TidelogException} ends the command with status 3. */
  protected abstract Exit run(Session session);
}
