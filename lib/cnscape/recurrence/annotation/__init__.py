"""What each region holds, and whether it is somatic, inherited or an artefact."""
