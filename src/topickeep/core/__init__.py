"""What every other part uses: records, errors, plug-ins and progress."""
