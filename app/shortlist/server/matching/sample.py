"""The fictional résumé that jobs are scored against until visitors give their own."""

SAMPLE_RESUME = """\
Data Analyst

Summary
Analyst with six years of experience turning operational and financial data into decisions.

Experience
Senior Data Analyst, regional hospital network, three years
- Built Tableau and Power BI dashboards that track patient flow, staffing and cost.
- Wrote SQL queries and Python pipelines that load, clean and check data in the warehouse.
- Forecast demand with regression models and presented the findings to senior leadership.
- Designed surveys and evaluated the outcomes of two community health programs.
- Led a project to replace a reporting system, managing its schedule, budget and vendor.
- Trained machine learning models to predict missed appointments and analyze claims.

Business Analyst, transit agency, three years
- Gathered requirements from stakeholders and documented business processes.
- Prepared monthly budget variance reports and financial models in Excel.
- Tested internal controls with the audit team and evaluated vendors' bids and contracts.
- Automated recurring reports and trained 40 colleagues to use them.
- Researched fare policy and wrote briefings for the board.

Education
Bachelor of Science in Statistics, with a minor in Economics

Skills
SQL, Python, R, Excel, Tableau, Power BI, Git
Statistical analysis, A/B testing, data visualization
Clear written and verbal communication
"""
