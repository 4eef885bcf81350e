package dev.tidelog.recovery;

import java.util.List;

/**
 * What adopting a table, undoing that, or sealing its times did or would do.
 *
 * @param version the table's version afterwards
 * @param committed false if the table needed nothing
 * @param sealedVersions how many versions' times that commit newly seals
 * @param warnings such as which writers are locked out, or that the file times look reset by a copy
 */
public record AdoptReport(
    long version, boolean committed, long sealedVersions, List<Finding> warnings) {}
