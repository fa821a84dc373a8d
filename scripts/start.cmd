@echo off
rem Sets up .venv if needed, then runs the site. Double-click it, or pass arguments for `manage.py start`.
setlocal
if defined PYTHON goto run
rem Python from python.org comes with the launcher `py`. Python from Anaconda or the Microsoft Store may not.
set PYTHON=py -3
py -3 --version >nul 2>nul
if errorlevel 1 set PYTHON=python

:run
%PYTHON% "%~dp0environment.py" requirements.txt
if errorlevel 1 goto failed
"%~dp0..\.venv\Scripts\python.exe" "%~dp0..\manage.py" start %*
if errorlevel 1 goto failed
exit /b 0

:failed
rem After a double-click, the window would close before its message could be read.
pause
exit /b 1
