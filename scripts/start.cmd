@echo off
rem Sets up .venv if needed, then runs the site. Double-click it, or pass arguments for `manage.py start`.
setlocal
if not defined PYTHON set PYTHON=py -3
%PYTHON% "%~dp0environment.py" requirements.txt && "%~dp0..\.venv\Scripts\python.exe" "%~dp0..\manage.py" start %*
if errorlevel 1 pause
